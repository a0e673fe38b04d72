def use(subject, tool, *days):
    for day in days:
        subject.record(kind="tool", day=day, tool=tool, language="en")
    return subject.tell()


def test_a_tool_becomes_a_habit_on_the_third_day(subject):
    assert use(subject, "list_invoices", 1, 1, 1, 1, 2) == []
    assert use(subject, "list_invoices", 5, 5, 6) == ["Often uses: list invoices"]
    assert [(entry.source, entry.evidence) for entry in subject.entries()] == [("derived", 2)]


def test_only_the_three_latest_tools_are_kept(subject):
    for n, tool in enumerate("abcd"):
        held = use(subject, tool, 3 * n, 3 * n + 1, 3 * n + 2)
    assert held == ["Often uses: b", "Often uses: c", "Often uses: d"]


def test_usual_hours_follow_the_customer(subject):
    for day in range(3):
        held = subject.tell("Hallo", day=day, hour=20, language="de")
    assert held == ["Schreibt meist abends"]
    for day in range(3, 12):
        held = subject.tell("Hallo", day=day, hour=8, language="de")
    assert held == ["Schreibt meist vormittags"]


def test_scattered_hours_are_no_habit(subject):
    for day in range(9):
        held = subject.tell("Hello", day=day, hour=(8, 14, 20)[day % 3])
    assert held == []
