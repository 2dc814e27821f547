"""Words that a question about any table may have, and that name nothing in it."""

from graph_agent.parsing.words import stems

# Words for how to count, and for whatever a table lists.
OF_ANY_TABLE = stems(
    "total average mean median sum number count amount value figure percent percentage proportion share ratio rate "
    "difference gap range more less fewer most least top bottom maximum minimum max min first second third fourth last "
    "next previous same other separate individual specific particular actual certain different distinct unique single "
    "whole entire every overall altogether typical usual normal common frequent end start beginning new old non "
    "one two three four five six ten half time day week fortnight month quarter year "
    "spring summer autumn fall winter season period date "
    "money cash people person thing item row record entry name kind type list table file sheet data dataset result "
    "info information detail ids went came come goes his her its their ascending descending alphabetical reverse "
    "breakdown summary overview chart graph trend comparison takings turnover revenue outgoings "
    "everything anything left over during take took big large small high low long dollar euro pound cent"
)
# Words for when, for how exactly, and for the files themselves: at the moment, as a rough guess, in the spreadsheet.
ASIDES = set(
    "moment present minute now past current prior following recent annual yearly monthly weekly daily general rough "  # noqa: SIM905
    "guess ballpark glance quick exact grand combined final full main own worst remaining business spreadsheet export "
    "account csv log report true view pocket good bad poor".split()
)
