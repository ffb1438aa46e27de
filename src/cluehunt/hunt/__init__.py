"""Running a hunt on a campaign.

A `Strategy` says where to look next, and the `TimePolicy` chooses among the strategies. The
`Recorder` keeps what they find, and the campaign's `Objective` says what each find is worth.
"""
