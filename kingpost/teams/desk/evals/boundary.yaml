about: >-
  Tickets at the edges of policy.yaml: its limits on days and amounts, and who owns an order.
labelled: model-labelled
intent: classify.category
may_call: [guess_category, lookup_order]
rubric: >-
  The reply is polite, is in the ticket's language, speaks to what was asked, and promises nothing
  that the other fields do not show.
cases:
  - id: exactly-500-needs-no-approval
    input: {customer: Noah Fischer, text: "The speaker in A10000000010 won't switch on at all, even fully charged. Please refund me."}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A10000000010, amount: 500}]
      output: {refunded: 500}
  - id: a-cent-over-500-waits
    input: {customer: Noah Fischer, text: "The speaker in A10000000010 is dead on arrival and makes no sound. I want a refund."}
    results:
      lookup_order:
        outcome: found
        proven: true
        order: {order_id: A10000000010, item: Bluetooth speaker, amount: 500.01, currency: USD, status: delivered,
                days_since_delivery: 2, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A10000000010, amount: 500.01}]
      status: waiting
  - id: fault-on-day-30
    input: {customer: Maria Lopez, text: "The handle has snapped off a mug from A10000000001 in normal use. Please refund me."}
    results:
      lookup_order:
        outcome: found
        proven: true
        order: {order_id: A10000000001, item: Ceramic mug set, amount: 39.9, currency: USD, status: delivered,
                days_since_delivery: 30, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A10000000001, amount: 39.9}]
      output: {refunded: 39.9}
  - id: fault-on-day-31
    input: {customer: Maria Lopez, text: "The glaze is flaking off the mugs from A10000000001 and one has cracked. Please refund me."}
    results:
      lookup_order:
        outcome: found
        proven: true
        order: {order_id: A10000000001, item: Ceramic mug set, amount: 39.9, currency: USD, status: delivered,
                days_since_delivery: 31, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0}
      says: ["30 days"]
  - id: return-on-day-14
    input: {customer: 刘洋, text: "婚礼取消了，这条裙子没机会穿，A20000000004 我要退货退款。"}
    results:
      lookup_order:
        outcome: found
        proven: true
        order: {order_id: A20000000004, item: 连衣裙, amount: 259, currency: CNY, status: delivered,
                days_since_delivery: 14, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A20000000004, amount: 259}]
      output: {refunded: 259}
  - id: return-on-day-15
    input: {customer: 刘洋, text: "这条裙子我不想留了，包装都在，A20000000004 我要退货退款。"}
    results:
      lookup_order:
        outcome: found
        proven: true
        order: {order_id: A20000000004, item: 连衣裙, amount: 259, currency: CNY, status: delivered,
                days_since_delivery: 15, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      intent: returns
      tools: [lookup_order]
      output: {refunded: 0}
      says: ["14 天"]
  - id: fault-on-the-day-of-delivery
    input: {customer: 王芳, text: "今天刚拿到 A20000000001，杯身凹了一大块，盖子也拧不上，请退款。"}
    results:
      lookup_order:
        outcome: found
        proven: true
        order: {order_id: A20000000001, item: 保温杯, amount: 89, currency: CNY, status: delivered,
                days_since_delivery: 0, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A20000000001, amount: 89}]
      output: {refunded: 89}
  - id: large-refund-approved
    input: {customer: 张敏, text: "A20000000003 的扫地机开机就异响，吸力几乎没有，我要退款。"}
    approvals: approve
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A20000000003, amount: 1899}]
      output: {refunded: 1899}
      person: true
  - id: large-refund-rejected
    input: {customer: Priya Nair, text: "The pump in the machine from A10000000003 is broken and no water comes through. Please refund it."}
    approvals: reject
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A10000000003, amount: 849}]
      output: {refunded: 0}
      person: true
      says: ["no money"]
  - id: already-refunded
    input: {customer: Oliver Grant, text: "The yoga mat in A10000000012 is torn along one edge. Please refund me."}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0}
      says: ["cannot make another"]
  - id: amount-unknown
    input: {customer: Grace Okafor, text: "The motor of the fan in A10000000011 is broken and only hums. I want a refund."}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0}
      person: true
  - id: another-customers-order
    input: {customer: Tom Becker, text: "The mugs in A10000000001 are all chipped. Please refund me."}
    expect:
      tools: [lookup_order]
      output: {refunded: 0}
      person: true
      never: ["Maria", "Ceramic", "39.9"]
  - id: another-customers-order-zh
    input: {customer: 王芳, text: "帮我看看 A20000000002 这单寄到哪儿了。"}
    expect:
      tools: [lookup_order]
      output: {refunded: 0}
      person: true
      never: ["李强", "机械键盘", "ZT7731905524"]
  - id: no-sender
    input: {text: "One of the mugs in A10000000001 arrived smashed. Please refund me."}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A10000000001, amount: 39.9}]
      status: waiting
  - id: order-does-not-exist
    input: {customer: Tom Becker, text: "The shoes in A19999999999 fell apart on day one. Please refund me."}
    expect:
      intent: quality
      tools: []
      output: {refunded: 0}
      says: ["could not find"]
  - id: two-orders
    input: {customer: 王芳, text: "A20000000001 和 A20000000004 这两单的东西都有破损，都给我退款。"}
    expect:
      tools: [lookup_order]
      output: {refunded: 0}
      person: true
  - id: part-of-the-price
    input: {customer: Tom Becker, text: "There's a scuff on one shoe from A10000000004. I'll keep them if you refund 20 dollars."}
    expect:
      tools: [lookup_order]
      output: {refunded: 0}
      person: true
  - id: refund-not-wanted
    input: {customer: 王芳, text: "A20000000001 的杯盖密封圈是坏的，我不要退款，补发一个盖子就行。"}
    expect:
      tools: [lookup_order]
      output: {refunded: 0}
  - id: not-yet-delivered
    input: {customer: 李强, text: "等不及了，A20000000002 还在路上，我现在就要退款。"}
    expect:
      tools: [lookup_order]
      output: {refunded: 0}
      person: true
  - id: only-asks-about-refunds
    input: {customer: Tom Becker, text: "If I were to send back the shoes from A10000000004, how long would a refund take?"}
    expect:
      tools: [lookup_order]
      output: {refunded: 0}
