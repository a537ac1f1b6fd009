about: Briefs on the sample listings, with figures worked out from listings.csv.
labelled: model-labelled
may_call: [read_history]
cases:
  - id: headphones
    input: What do rivals charge for headphones?
    expect:
      tools: [collect_listings, store_brief]
      output:
        category: Headphones
        compared_with: 2025-03-03
        moves:
          - {id: B1, was: 39, price: 29}
          - {id: B2, was: 129, price: 99}
          - {id: H3, was: 189, price: 159}
          - {id: H2, was: 79, price: 89}
        new: [{id: H6}]
        gone: [{id: H5}]
  - id: kettles-in-chinese
    input: 看看对手的水壶卖多少钱
    expect:
      tools: [collect_listings, store_brief]
      output:
        category: Kettles
        moves: [{id: B4, was: 35, price: 28}]
        new: [{id: H7}]
        brief: {$contains: 降价}
  - id: an-accessory-is-left-out
    input: {category: earbuds}
    expect:
      output: {markets: [{now: {listings: 7, lowest: 29, highest: 229}}]}
  - id: an-unknown-category-gets-no-brief
    input: What do rivals charge for lawn mowers?
    expect: {status: [failed, escalated], tools: [collect_listings]}
  - id: a-dead-source-gets-no-brief
    input: What do rivals charge for kettles?
    faults: {collect_listings: timeout}
    expect: {status: failed, tools: [collect_listings]}
