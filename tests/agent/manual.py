"""An invented product's help pages and billing tools."""

from typing import Annotated, Literal

from pydantic import Field

from tests.solutions.desk import write

PAGES = {
    "two-factor": (
        "Turn on two-factor login",
        "Open **Account > Security**, press **Add authenticator** and scan the code with your authenticator app.",
    ),
    "offline": (
        "Use boards offline",
        "Open a board and choose **Keep offline** from its menu, so that it opens without a connection.\n\n"
        "**On iPhone**\n\nSwipe the board to the left and tap the cloud.\n\n"
        "**On Android**\n\nPress and hold the board, then tap **Download**.",
    ),
    "archive": (
        "Archive a project",
        "Choose **Archive** from the project's menu. It becomes read-only and leaves the sidebar.\n\n"
        "**Restore a project**\n\nTo undo this, open **Settings > Archived** and press **Restore**.",
    ),
    "link": ("Link dashboards", "Edit a tile, choose **On click > Open dashboard**, and pick the other dashboard."),
    "mail": (
        "Notification mails are not sent",
        "Mails stop when the sender domain is no longer verified. Verify it again under **Settings > Mail**.",
    ),
    "import": (
        "Spreadsheet import stops at 99%",
        "An import hangs at the end when the file has merged cells. Unmerge them and upload the file again.",
    ),
    "export-tasks": ("Export tasks", "Open a project and choose **Export > CSV**. The file has one row for each task."),
    "export-time": ("Export time entries", "Open **Reports > Time**, set the period, and press **Export**."),
    "export-files": (
        "Export attachments",
        "Owners can export all attachments as a ZIP file under **Settings > Files**.",
    ),
    "limits": (
        "Upload limits",
        "The largest file that you can attach depends on your plan:\n\n"
        "| Plan | Largest file |\n|---|---|\n| Free | 10 MB |\n| Team | 250 MB |",
    ),
    "sync": (
        "Desktop sync errors",
        "QX-4410 means that the local cache is damaged. Since version 7.3.2 you can rebuild it with:\n\n"
        "```\nboardsync repair --cache\n```\n\nThunderbird's calendar must be closed meanwhile.",
    ),
}

InvoiceId = Annotated[str, Field(pattern=r"^INV-[0-9]{4}$")]


def url(name):
    return f"https://help.example/{name}"


def publish(staff):
    """The solutions' ids by the pages' names."""
    return {name: write(staff, title, text, url(name)) for name, (title, text) in PAGES.items()}


def given(reply):
    """The names of the pages that a reply gives as its answer."""
    return [one["url"].rpartition("/")[2] for one in reply["sources"] if one["url"] and one["sure"]]


def offered(reply):
    return [one["url"].rpartition("/")[2] for one in reply["sources"] if not one["sure"]]


def with_billing(app, runs):
    """Each tool that runs is added to `runs`."""

    @app.tool(examples=["Show invoice INV-1000"])
    def invoice(invoice_id: InvoiceId) -> dict:
        """Look up an invoice, and whether it has been paid."""
        runs.append(("invoice", invoice_id))
        return {"id": invoice_id, "status": "paid"}

    @app.tool(confirm=True, examples=["I want my money back"])
    def refund(invoice_id: InvoiceId) -> str:
        """Refund an invoice."""
        runs.append(("refund", invoice_id))
        return "Refunded."

    @app.tool(confirm=True, examples=["Switch me to another plan"])
    def change_plan(plan: Literal["free", "team", "business"]) -> str:
        """Change your plan."""
        runs.append(("change_plan", plan))
        return "Changed."

    return app
