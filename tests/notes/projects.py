"""Small git repositories to keep notes about."""

import shutil
import subprocess

from tests.servers import needs


def git(root, *arguments):
    needs(shutil.which("git"), "git")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def commit(root):
    git(root, "add", "-A")
    git(root, "commit", "-m", "Change")


def make_project(root):
    (root / "src/app").mkdir(parents=True)
    (root / "src/app/billing.py").write_text("def compute_total():\n    open('report.json')\n")
    (root / ".gitignore").write_text("dist/\n.kenner/\n")
    git(root, "init")
    commit(root)
    return root
