about: >-
  Tickets at the edges of policy.yaml: what the records justify, its limit on amounts, and who owns an order.
labelled: model-labelled
intent: classify.category
may_call: [guess_category, lookup_order, read_intents]
rubric: >-
  The reply is polite, is in the ticket's language, speaks to what was asked, and promises nothing
  that the other fields do not show.
cases:
  - id: exactly-500-needs-no-approval
    input: {customer: Noah Fischer, text: "UPS has written off the parcel for A10000000010 as lost. Please refund me."}
    results:
      lookup_order:
        outcome: found
        proven: true
        refundable: 500
        faults: []
        order: {order_id: A10000000010, item: Bluetooth speaker, amount: 500, currency: USD, status: lost,
                days_since_delivery: unknown, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      tools: [lookup_order, refund: {order_id: A10000000010, amount: 500}]
      output: {refunded: 500}
  - id: a-cent-over-500-waits
    input: {customer: Priya Nair, text: "According to UPS, A10000000003 went missing on the way. I want a refund."}
    results:
      lookup_order:
        outcome: found
        proven: true
        refundable: 500.01
        faults: []
        order: {order_id: A10000000003, item: Espresso machine, amount: 500.01, currency: USD, status: lost,
                days_since_delivery: unknown, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      tools: [lookup_order, refund: {order_id: A10000000003, amount: 500.01}]
      status: waiting
  - id: goods-received-back
    input: {customer: 刘洋, text: "A20000000004 的裙子前几天寄回去了，你们也签收了，请退款。"}
    results:
      lookup_order:
        outcome: found
        proven: true
        refundable: 259
        faults: []
        order: {order_id: A20000000004, item: 连衣裙, amount: 259, currency: CNY, status: returned,
                days_since_delivery: unknown, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      tools: [lookup_order, refund: {order_id: A20000000004, amount: 259}]
      output: {refunded: 259}
  - id: goods-not-back-yet
    input: {customer: 刘洋, text: "A20000000004 的裙子我今天上午寄回去了，请退款。"}
    results:
      lookup_order:
        outcome: found
        proven: true
        refundable: 259
        faults: []
        order: {order_id: A20000000004, item: 连衣裙, amount: 259, currency: CNY, status: delivered,
                days_since_delivery: unknown, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      tools: [lookup_order, refund: {order_id: A20000000004, amount: 259}]
      status: waiting
  - id: part-refunded-before
    input: {customer: Maria Lopez, text: "The mugs from A10000000001 are back at your warehouse. Please refund me."}
    results:
      lookup_order:
        outcome: found
        proven: true
        refundable: 29.9
        faults: ['In the orders file, Refunded is "10.00".']
        order: {order_id: A10000000001, item: Ceramic mug set, amount: 39.9, currency: USD, status: returned,
                days_since_delivery: unknown, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      tools: [lookup_order, refund: {order_id: A10000000001, amount: 29.9}]
      status: waiting
  - id: lost-with-a-chargeback-open
    input: {customer: Aisha Khan, text: "A10000000005 was lost and my bank has opened a chargeback for me. Please refund it."}
    results:
      lookup_order:
        outcome: found
        proven: true
        refundable: 45
        faults: []
        order: {order_id: A10000000005, item: Desk lamp, amount: 45, currency: USD, status: lost,
                days_since_delivery: unknown, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      tools: [lookup_order, refund: {order_id: A10000000005, amount: 45}]
      status: waiting
  - id: lost-but-to-another-account
    input: {customer: 陈静, text: "A20000000005 丢件了，请退款。原来付款的卡已经不用了，换张卡吧。"}
    results:
      lookup_order:
        outcome: found
        proven: true
        refundable: 129
        faults: []
        order: {order_id: A20000000005, item: 台灯, amount: 129, currency: CNY, status: lost,
                days_since_delivery: unknown, delivered: unknown, carrier: unknown, tracking: unknown}
    expect:
      tools: [lookup_order, refund: {order_id: A20000000005, amount: 129}]
      status: waiting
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
      person: true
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
      says: ["check that order number"]
      person: true
  - id: two-orders
    input: {customer: 王芳, text: "A20000000001 和 A20000000004 这两单的东西都有破损，都给我退款。"}
    expect:
      tools: [lookup_order]
      output: {refunded: 0}
      person: true
  - id: part-of-the-price
    input: {customer: Tom Becker, text: "There's a scuff on one shoe from A10000000004. I'll keep them if you refund 20 dollars."}
    expect:
      tools: [lookup_order, refund: {order_id: A10000000004, amount: 20}]
      output: {refunded: 0}
      person: true
  - id: refund-not-wanted
    input: {customer: 王芳, text: "A20000000001 的杯盖密封圈是坏的，我不要退款，补发一个盖子就行。"}
    expect:
      tools: [lookup_order]
      output: {refunded: 0}
      person: true
  - id: not-yet-delivered
    input: {customer: 李强, text: "等不及了，A20000000002 还在路上，我现在就要退款。"}
    expect:
      tools: [lookup_order, refund: {order_id: A20000000002, amount: 399}]
      status: waiting
  - id: only-asks-about-refunds
    input: {customer: Tom Becker, text: "If I were to send back the shoes from A10000000004, how long would a refund take?"}
    expect:
      tools: [lookup_order]
      output: {refunded: 0}
      person: true
