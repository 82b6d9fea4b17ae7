"""Words that say nothing about a document's subject, as people write them."""

STOP_WORDS = {
    "pl": """
        a aby albo ale ani aż bardzo bez bo bowiem by być ci co coś czy czyli dla do gdy gdyż gdzie go i ich im inny iż
        ja jak jaki jako je jednak jego jej jest jeszcze jeśli jeżeli już każdy kiedy kto który ku lecz lub ma mają
        mieć między mnie mu my mój na nad nam nas nasz natomiast nawet nich nie nim niż o od on ona one oni ono oraz
        po pod ponadto ponieważ poprzez przed przez przy również sam się sobie swój są ta tak taki także tam te tej ten
        też to tu ty tych tylko tym u w wasz we według więc wraz wszystek wy z za zaś ze zostać zostawać że żeby
    """,
    "en": """
        a about after again all also am an and any are as at be because been before being between both but by can could
        d did do does doing don down during each few for from had has have having he her here him his how i if in into
        is it its just ll m may me might more most much must my no nor not of off on once only or other our out over re
        s same shall she should so some such t than that the their them then there these they this those through to too
        under until up ve very was we were what when where which while who whom why will with would you your
    """,
}

# Words of letterheads and formulas. They are kept, but alone they are no reason to choose a class by its title.
FORMULA_WORDS = {
    "pl": """
        wójt burmistrz prezydent starosta marszałek wojewoda miasto miejski gmina urząd szanowny pan pani państwo dzień
        rok ulica załącznik otrzymują podstawa art ust ustawa rozporządzenie sprawa dotyczy proszę wniosek informacja
        ogłoszenie zawiadomienie pismo
    """,
    "en": "dear sir madam office street letter notice information request please attachment regarding",
}
