"""Facts that bear on a request and share no word with it: "I am vegetarian" on "Suggest a dinner".

For each everyday subject, the words of a request about it, and those of a standing need.
"""

from typing import TYPE_CHECKING

from memory.search import sources
from memory.search.terms import terms
from memory.statements import statements

if TYPE_CHECKING:
    from memory.search.search import Hit, Search

MAX_FOUND = 3
_SUBJECTS = (
    (
        "dinner supper lunch breakfast brunch meal recipe cook bake dish dessert snack restaurant "
        "takeaway menu grocery eat food hungry 饭 餐 菜 吃",
        "vegetarian vegan pescatarian allergic allergy intolerant gluten lactose coeliac celiac "
        "halal kosher diabetic diet keto pregnant 素 敏 忌",
    ),
    (
        "drink cocktail wine beer coffee 喝 酒",
        "alcohol sober teetotal caffeine decaf lactose diabetic pregnant 敏 戒",
    ),
    (
        "workout exercise training hike hiking jog gym stretch 炼 健",
        "injury injured knee asthma arthritis wheelchair pregnant surgery 伤 孕",
    ),
    (
        "trip holiday vacation travel flight hotel itinerary 旅",
        "passport visa wheelchair seasick afraid fear budget toddler 晕 怕",
    ),
    (
        "medicine painkiller headache fever cough dose 药 疼",
        "allergic allergy medication pregnant asthma diabetic pressure 敏 孕",
    ),
)
_cues: dict[str, str] = {}  # By a request's term, the needs.


async def find(search: Search, asked: set[str], without: tuple[str, ...]) -> list[Hit]:
    """What the owner told, in the memory or as a statement in a conversation."""
    if not _cues:
        _cues.update({cue: needs for cues, needs in _SUBJECTS for cue in terms(cues)})
    needs = " ".join(sorted({_cues[term] for term in asked if term in _cues}))
    if not needs:
        return []
    wanted = set(terms(needs))
    hits = await search.find(needs, 2 * MAX_FOUND, without, only_told=True)
    for hit in hits:
        if hit.kind == sources.CHAT:
            hit.text = statements(hit.text)
    return [hit for hit in hits if wanted.intersection(terms(hit.text))][:MAX_FOUND]
