"""Each version of a campaign's schema, described as a change to the version before it.

A version that has been released never changes. `campaign.migrations` applies the changes.
"""

from cluehunt.campaign.versions.change import Version
from cluehunt.campaign.versions.early import version_1, version_2, version_3
from cluehunt.campaign.versions.origins import version_4
from cluehunt.campaign.versions.ratings_and_tallies import version_5

VERSIONS: list[Version] = [version_1, version_2, version_3, version_4, version_5]
