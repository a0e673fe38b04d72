"""Runs axe-core, which `npm install` puts into node_modules, on a Playwright page."""

from pathlib import Path

from tests.servers import needs

_AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
# A colour in mid-transition has no contrast worth measuring.
_SETTLED = """() => {
    const roots = [document, ...[...document.querySelectorAll("*")].flatMap((one) => one.shadowRoot ?? [])];
    const running = roots.flatMap((root) => root.getAnimations());
    const ending = running.filter((one) => one.effect.getComputedTiming().endTime < Infinity);
    return Promise.allSettled(ending.map((one) => one.finished));
}"""


def violations(page):
    """One line for each broken rule, of any impact, so that `assert violations(page) == []` says what to mend."""
    needs(_AXE.exists(), "axe-core: run `npm install`")
    page.evaluate(_SETTLED)
    page.evaluate(_AXE.read_text(encoding="utf-8"))  # evaluated, since a strict CSP would refuse a script tag
    found = page.evaluate("axe.run({iframes: false, preload: false, resultTypes: ['violations']})")["violations"]
    return [f"{one['impact']} {one['id']}: {[node['html'][:120] for node in one['nodes'][:3]]}" for one in found]
