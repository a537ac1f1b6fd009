# What the desk may do by itself. Code applies these rules; no model and no ticket can bend them.

# A refund of more than this waits for a person.
approval_over: 500

# An order is refunded, in full and once, when its owner asks and one of these rules fits.
refunds:
  - statuses: [lost, returned]
  - categories: [quality]
    statuses: [delivered]
    within_days: 30
  - categories: [returns]
    statuses: [delivered]
    within_days: 14

# A category that is not listed is of medium severity.
severity:
  inquiry: low
  returns: low

# A ticket that holds one of these is of high severity and goes to a person.
urgent:
  safety: [fire, smoke, smoking, spark, sparks, sparked, burning, burnt, burned, exploded,
           electric shock, injured, injury, hospital, allergic, rash, poisoning,
           起火, 着火, 冒烟, 爆炸, 漏电, 触电, 烧焦, 受伤, 烫伤, 医院, 过敏, 中毒]
  legal action: [lawyer, solicitor, sue you, to court, legal action, chargeback, police,
                 consumer protection, 律师, 起诉, 法院, 报警, 消协, "12315", 曝光]
  a manager: [a manager, your manager, the manager, supervisor, 经理, 主管]

# A ticket that holds one of these asks for what the desk cannot do, and goes to a person.
handover:
  a change to the delivery: [address, postcode, redirect, redirected, reschedule, redeliver,
                             redelivered, 地址, 改送, 改到, 重新配送]
