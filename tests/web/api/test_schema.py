import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

_CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


def test_generated_requests_get_only_the_answers_that_the_schema_promises(api, opened):
    # Random ids would only ever find nothing.
    existing = {"document_id": api.deliver(b"Pismo o lipie"), "case_id": opened["case"]["id"]}
    headers = {"Authorization": api.headers["Authorization"]}
    schema = schemathesis.openapi.from_asgi("/api/openapi.json", api.app, headers=headers)
    operations = sorted((found.ok() for found in schema.get_all_operations()), key=lambda each: "erase" in each.path)
    assert len(operations) > 30
    for operation in operations:
        _exercise(operation, GenerationMode.POSITIVE, headers, existing)
        _exercise(operation, GenerationMode.NEGATIVE, headers, {})


def _exercise(operation, mode, headers, ids):
    @settings(max_examples=5, suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(generation_mode=mode))
    def call(case):
        case.path_parameters.update({name: ids[name] for name in ids if name in case.path_parameters})
        case.call_and_validate(headers=headers, checks=_CHECKS)

    call()
