import pytest

DOCKER = "Integration tests need Docker running"
LOG = "Fixed the typo in the footer and merged PR #12"


def test_staff_see_topics_notes_and_reasons_and_can_undo(app, staff):
    assert staff.get("/api/notes") == {"items": [], "next": None}
    recorder = app._running.notes.recorder
    recorder.record("ada", DOCKER, "meta")
    recorder.record("ada", LOG, "planning")
    recorder.set_status("ada", "on the parser")
    staff.curate()
    assert {"name": "meta", "count": 1} in staff.get("/api/notes/topics")["items"]
    assert staff.get("/api/notes/statuses")["items"][0]["text"] == "on the parser"
    (note,) = staff.get("/api/notes?topic=meta")["items"]
    assert (note["text"], note["agents"]) == (DOCKER, ["ada"])

    dropped, _ = staff.get("/api/notes/decisions")["items"]
    staff.post(f"/api/notes/decisions/{dropped['id']}/undo")
    assert [one["text"] for one in staff.get("/api/notes?topic=planning")["items"]] == [LOG]

    staff.post(f"/api/notes/{note['id']}/retire")
    assert [one["id"] for one in staff.get("/api/notes?status=retired")["items"]] == [note["id"]]
    assert staff.post(f"/api/notes/{note['id']}/restore")["status"] == "active"
    assert staff.request("POST", f"/api/notes/{note['id']}/restore").status_code == 409
    history = staff.get(f"/api/notes/decisions?note_id={note['id']}")["items"]
    assert [(one["action"], one["actor"]) for one in history] == [("restore", "Sam"), ("retire", "Sam"), ("add", "ada")]
    assert staff.request("POST", "/api/notes/decisions/999/undo").status_code == 404


@pytest.mark.parametrize("role", ["customer", "agent"])
def test_nobody_else_does(caller, role):
    other = caller("eve", role=role)
    routes = [("GET", path) for path in ("", "/topics", "/statuses", "/decisions")]
    routes += [("POST", path) for path in ("/decisions/1/undo", "/1/retire", "/1/restore")]
    assert {other.request(method, f"/api/notes{path}").status_code for method, path in routes} == {403}
