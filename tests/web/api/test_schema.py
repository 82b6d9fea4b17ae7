import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

_CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


def test_generated_requests_get_only_the_answers_that_the_schema_promises(api, opened):
    api.deliver(b"Pismo o lipie")
    schema = schemathesis.openapi.from_asgi("/api/openapi.json", api.app, headers=dict(api.headers))
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) > 30
    for operation in operations:
        for mode in schemathesis.GenerationMode:
            _exercise(operation, mode, {"Authorization": api.headers["Authorization"]})


def _exercise(operation, mode, headers):
    @settings(max_examples=5, suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(generation_mode=mode))
    def call(case):
        case.call_and_validate(headers=headers, checks=_CHECKS)

    call()
