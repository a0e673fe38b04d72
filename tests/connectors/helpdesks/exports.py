"""One ticket, as each help desk would export it."""

ASKED = "The label printer prints every label twice."
NOTED = "She is on the legacy plan, do not mention the Zebulon discount."
FIXED = "Open Settings > Printing and set Copies to 1, then restart the print service."
TURNS = [("customer", ASKED), ("note", NOTED), ("staff", FIXED)]
TIMES = ["2024-03-04T09:00:00Z", "2024-03-04T10:00:00Z", "2024-03-14T11:00:00Z"]
EPOCHS = [1709542800, 1709546400, 1710414000]
SUBJECT, NAME, EMAIL = "Labels print twice", "Oda Müller", "oda@potters.example"
BODIES = [
    f"<p>{ASKED}</p><p>Kind regards,<br>{NAME}</p>",
    f"<div>{NOTED}</div>",
    f'<p>{FIXED.replace(">", "&gt;")}</p><blockquote type="cite">{ASKED}</blockquote>',
]
_EACH = list(zip([1, 2, 3], ["123", "9", "9"], BODIES, TIMES, strict=True))

ZENDESK = {
    "tickets.json": {
        "tickets": [
            {"id": 7, "subject": SUBJECT, "description": ASKED, "status": "solved", "requester_id": 123}
            | {"created_at": TIMES[0]}
        ],
        "next_page": None,
    },
    "comments/7.json": {
        "comments": [
            {"id": n, "author_id": int(by), "html_body": body, "public": n != 2, "created_at": at}
            for n, by, body, at in _EACH
        ]
    },
    "users.json": {
        "users": [{"id": 123, "name": NAME, "email": EMAIL, "role": "end-user"}, {"id": 9, "role": "agent"}]
    },
}
ZENDESK_ACCOUNT = {
    "export.json": {"id": 7, "subject": SUBJECT, "description": ASKED, "status": "closed", "created_at": TIMES[0]}
    | {"requester": ZENDESK["users.json"]["users"][0]}
    | ZENDESK["comments/7.json"]
}
FRESHDESK = {
    "tickets.json": [
        {"id": 7, "subject": SUBJECT, "description": BODIES[0], "status": 5, "requester_id": 123}
        | {"created_at": TIMES[0]}
    ],
    "conversations.json": [
        {"id": n, "ticket_id": 7, "user_id": by, "body": body, "incoming": False, "private": n == 2, "created_at": at}
        for n, by, body, at in reversed(_EACH[1:])
    ],
    "contacts.json": [{"id": 123, "name": NAME, "email": EMAIL, "job_title": None}],
}
INTERCOM = {
    "7.json": {
        "type": "conversation",
        "id": "7",
        "state": "closed",
        "created_at": EPOCHS[0],
        "source": {"id": "1", "subject": f"<p>{SUBJECT}</p>", "body": BODIES[0]}
        | {"author": {"type": "user", "id": "123", "name": NAME, "email": EMAIL}},
        "conversation_parts": {
            "conversation_parts": [
                {"id": n, "part_type": kind, "body": body, "created_at": at, "author": {"type": "admin", "id": "9"}}
                for n, kind, body, at in [
                    (2, "note", BODIES[1], EPOCHS[1]),
                    (3, "assignment", None, EPOCHS[1]),
                    (4, "close", BODIES[2], EPOCHS[2]),
                ]
            ]
        },
    }
}
ZAMMAD = {
    "tickets.json": [{"id": 7, "title": SUBJECT, "customer_id": 123, "state_id": 4, "created_at": TIMES[0]}],
    "articles.json": [
        {"id": n, "ticket_id": 7, "body": body, "content_type": "text/html", "internal": n == 2, "created_at": at}
        | {"sender": "Agent" if n > 1 else "Customer", "created_by_id": by, "from": f"{NAME} <{EMAIL}>"}
        for n, by, body, at in _EACH
    ],
}
ALL = {
    "zendesk": ZENDESK,
    "zendesk account": ZENDESK_ACCOUNT,
    "freshdesk": FRESHDESK,
    "intercom": INTERCOM,
    "zammad": ZAMMAD,
}
SHEET = [
    ["Ticket ID", "Subject", "Status", "Customer ID", "Name", "Email", "Role", "Internal", "Date", "Message"],
    ["7", SUBJECT, "Solved", "123", NAME, EMAIL, "Customer", "no", TIMES[0], f"{ASKED}\n\nKind regards,\n{NAME}"],
    ["7", "", "", "", "Sam", "sam@desk.example", "Agent", "yes", TIMES[1], NOTED],
    ["7", "", "", "", "Sam", "sam@desk.example", "Agent", "", TIMES[2], BODIES[2]],
]
