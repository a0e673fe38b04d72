"""The demo's agent under the usual settings, for `kenner chat kenner.demo.app`, `serve` and `eval`."""

from kenner.demo.company import build_app

app = build_app()
