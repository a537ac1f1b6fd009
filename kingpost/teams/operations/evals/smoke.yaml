about: Reports on the sample shop, with prices worked out from its files and the default rules.
labelled: model-labelled
may_call: [open_day, price_moves, stock_risk, themes, recent_changes]
cases:
  - id: cuts-are-matched-down-to-the-margin
    input: {day: 2025-03-10}
    expect:
      any_order: true
      tools:
        - change_price: {store_id: S01, product_id: P101, new: 55}
        - change_price: {store_id: S02, product_id: P107, new: 18.38}
        - store_report
      output:
        stock_risk:
          $length: 3
          $contains:
            - {store_id: S01, product_id: P102}
            - {store_id: S02, product_id: P101}
            - {store_id: S02, product_id: P104}
  - id: in-chinese
    input: 写一份3月10日的日报
    expect:
      output: {day: 2025-03-10, report: {$contains: 库存}}
  - id: a-large-cut-waits
    input: {day: 2025-03-11}
    expect: {status: waiting}
  - id: a-rejected-cut-is-not-made
    input: {day: 2025-03-11}
    approvals: reject
    expect:
      status: partial
      person: true
      output: {actions: {$contains: {product_id: P105, status: rejected}}}
  - id: without-tickets-there-is-still-a-report
    input: {day: 2025-03-10}
    faults: {themes: error}
    expect: {status: partial, says: data missing}
  - id: without-prices-nothing-is-written
    input: {day: 2025-03-10}
    faults: {price_moves: timeout}
    expect: {status: [failed, escalated], tools: []}
