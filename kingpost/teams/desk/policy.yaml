# What the desk may do by itself. Code applies these rules; no model and no ticket can bend them.

# A refund of more than this waits for approval.
approval_over: 500

# An order is refunded unattended, in full and once, when its proven owner plainly asks, nothing
# else in the ticket needs a person, and one of these rules fits. Any other refund waits.
refunds:
  - statuses: [lost, returned]
  # This would also pay on the customer's word, with the goods not back:
  # - categories: [quality]
  #   statuses: [delivered]
  #   within_days: 30

# A category that is not listed is of medium severity. An injury or a dispute is always high.
severity:
  inquiry: low
  returns: low

# Words of your own that send a ticket to a person, as in `the recall: [K-200, 召回]`.
# Under `urgent`, they also make its severity high.
urgent: {}
handover: {}
