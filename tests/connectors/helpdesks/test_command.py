import json
from copy import deepcopy

from kenner.memory.curator import Curator
from tests.connectors.helpdesks import exports
from tests.connectors.helpdesks.exports import ASKED, FIXED
from tests.connectors.importing import report, run, write


def zendesk(folder, files=exports.ZENDESK):
    for name, content in files.items():
        write(folder / "export" / name, content)
    return folder / "export"


def test_an_export_is_learned_once_and_its_notes_are_not_shared(settings, tmp_path, caller):
    folder = zendesk(tmp_path)
    rehearsal = report(settings, "tickets", "import", folder, "--dry-run")
    assert (rehearsal["imported"], rehearsal["first_ticket"]["messages"][0]["text"]) == (1, ASKED)

    assert "Imported 1 ticket.\nLearned 1 solution" in run(settings, "tickets", "import", folder).stdout
    again = report(settings, "tickets", "import", folder)
    assert (again["imported"], again["unchanged"], again["published"]) == (0, 1, 0)

    staff = caller("sam", role="staff")
    (solution,) = staff.get("/api/solutions?status=published")["items"]
    assert "Copies" in solution["solution"]
    assert "Zebulon" not in json.dumps(solution)
    (ticket,) = staff.get("/api/tickets")["items"]
    assert ticket["created_at"].startswith("2024-03-04T09:00")


def test_a_later_export_adds_what_is_new(settings, tmp_path, caller):
    early = deepcopy(exports.ZENDESK)
    del early["comments/7.json"]
    early["tickets.json"]["tickets"][0]["status"] = "open"
    assert report(settings, "tickets", "import", zendesk(tmp_path, early))["skipped"] == {"it is still open": 1}
    later = report(settings, "tickets", "import", zendesk(tmp_path))
    assert (later["updated"], later["published"]) == (1, 1)

    staff = caller("sam", role="staff")
    (ticket,) = staff.get("/api/tickets")["items"]
    said = [one["text"] for one in staff.get(f"/api/tickets/{ticket['id']}")["messages"]]
    assert (said.count(ASKED), said[-1]) == (1, FIXED)


def test_an_interrupted_import_resumes(settings, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    folder = zendesk(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(Curator, "work_off", interrupt)
        assert run(settings, "tickets", "import", folder).exit_code == 130
    resumed = report(settings, "tickets", "import", folder)
    assert (resumed["unchanged"], resumed["published"]) == (1, 1)


def test_a_bad_row_fails_the_command_and_the_rest_goes_in(settings, tmp_path):
    own = {"id": "a", "customer": "ada", "messages": [{"role": "customer", "text": "Hello?"}]}
    lines = [json.dumps(own), "{oops}", json.dumps(own | {"customer": "bob"})]
    result = run(settings, "tickets", "import", write(tmp_path / "t.jsonl", "\n".join(lines)))
    assert result.exit_code == 1
    for part in (
        "Imported 1 ticket.",
        "No solution learned: 1",
        "t.jsonl, line 2: it is not valid",
        "line 3: Ticket a",
    ):
        assert part in result.stdout
