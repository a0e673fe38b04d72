"""A program written against a release keeps working."""

import json

from scripts import reference

OUTDATED = "run `python -m scripts.reference`"


def promised():
    return set(reference.SURFACE.read_text(encoding="utf-8").splitlines())


def test_nothing_that_was_promised_is_gone_or_changed():
    assert promised() - reference.surface() == set()


def test_no_released_body_has_a_new_required_field():
    def required_in(spec):
        schemas = spec["components"]["schemas"]
        taken = json.dumps(
            [operation.get("requestBody") for path in spec["paths"].values() for operation in path.values()]
        )
        return {name: set(schema.get("required", ())) for name, schema in schemas.items() if f'/{name}"' in taken}

    released, current = required_in(json.loads(reference.OPENAPI.read_bytes())), required_in(reference.openapi())
    assert {name: fields for name in released if (fields := current[name] - released[name])} == {}


def test_what_is_public_is_written_down():
    assert reference.surface() - promised() == set(), OUTDATED
    assert reference.openapi() == json.loads(reference.OPENAPI.read_bytes()), OUTDATED
    assert reference.reference() == reference.REFERENCE.read_text(encoding="utf-8"), OUTDATED
