"""The pages. A route turns a request into a call of a use case, and its result into a template."""

from mtc.web.pages import (
    account,
    administration,
    cases,
    decisions,
    documents,
    files,
    login,
    mail,
    plan,
    quality,
    registers,
    regrouping,
    search,
)

ROUTERS = tuple(
    module.router
    for module in (
        mail,
        documents,
        decisions,
        files,
        search,
        cases,
        regrouping,
        plan,
        registers,
        quality,
        login,
        account,
        administration,
    )
)
