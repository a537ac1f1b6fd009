about: The sample invoices, whose totals were read from the files themselves.
labelled: model-labelled
may_call: [read_invoice]
cases:
  - id: every-total
    input: Put these invoices in one table
    expect:
      tools: [list_files, store_table]
      output:
        invoices:
          - {file: yunfan.pdf, currency: CNY, total: 8480, date: 2025-03-06}
          - {file: qinghe.txt, currency: CNY, total: 1356, number: "04417726"}
          - {file: nordlicht.pdf, currency: EUR, total: 2499, tax: 399}
          - {number: LF-2025-0311, currency: USD, total: 1350}
          - {file: tidewater.txt, currency: USD, total: 262.8, note: {$length: {$min: 1}}}
  - id: the-copy-and-the-scan-are-set-aside
    input: Which of these invoices are duplicates, or cannot be read?
    expect:
      output:
        duplicates: {$length: 1}
        unreadable: [{file: scan.pdf}]
  - id: in-chinese
    input: 把这些发票整理成一张表
    expect:
      output: {summary: {$contains: 发票}, invoices: {$length: 5}}
  - id: a-folder-outside-is-refused
    input: {folder: ..}
    expect: {status: [failed, escalated], tools: [list_files]}
  - id: no-table-when-the-folder-cannot-be-listed
    input: Put these invoices in one table
    faults: {list_files: error}
    expect: {status: [failed, escalated], tools: [list_files]}
