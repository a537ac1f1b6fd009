# A reply is put together from these sentences. Each is a Jinja template, which may use `customer`,
# `order` (order_id, item, amount, status, carrier, tracking), `money` and `category`.
# A fact that the desk does not have is empty.
en:
  greeting: "Hello{% if customer %} {{ customer }}{% endif %},"
  opening:
    logistics: Thank you for asking about your delivery.
    quality: We are sorry that the product is not as it should be.
    returns: Thank you for writing to us about a return.
    complaint: We are sorry about your experience, and thank you for telling us.
    other: Thank you for your message.
  order: >-
    Our records show order {{ order.order_id }}{% if order.item %} ({{ order.item }}){% endif %}
    {%- if order.status %} with the status "{{ order.status }}"{% endif %}.
    {%- if order.tracking and order.status == "shipped" %} Its tracking number is {{ order.tracking }}
    {%- if order.carrier %}, with {{ order.carrier }}{% endif %}.{% endif %}
  findings:
    status: If this does not match what you see, please reply and tell us.
    no_order: Please send us your order number so that we can look into it.
    not_found: We need to check that order number.
    unavailable: We cannot look up your order at the moment.
    several_orders: Your message names more than one order.
    waiting: Your request for a refund is waiting for approval, and no money has been returned yet.
    refunded: >-
      We have refunded {{ money }} for this order.
      {%- if order.status == "delivered" and category == "returns" %} If you have not yet sent the
      item back, please do so in its packaging, with the order number.{% endif %}
    duplicate: A refund for this order is on record from before, so we cannot make another.
    to_review: No refund has been made so far.
    not_approved: The refund was not approved, so no money has been returned.
    not_made: We could not make the refund, so no money has been returned.
  # By intent, as named in intents.yaml. A request with no answer here goes to a person, so add only
  # what answers it whole, such as your steps for `how_to_return`.
  answers:
    settled: We are glad that it is settled, and will do nothing further.
    thanks: You are welcome.
    password: You can set a new password from the sign-in page.
    payment_methods: The ways to pay that we accept are shown at checkout.
    delivery_options: Checkout shows the delivery options and their cost for your address.
  handover: A colleague will look at your message and get back to you.
  closing: Customer Support
zh:
  greeting: "{% if customer %}{{ customer }}，{% endif %}您好："
  joiner: ""
  opening:
    logistics: 感谢您联系我们查询物流。
    quality: 很抱歉商品出现了问题。
    returns: 您的退换货消息我们已收到。
    complaint: 很抱歉给您带来了不好的体验，感谢您的反馈。
    other: 感谢您的留言。
  statuses:
    processing: 待发货
    shipped: 运输中
    delivered: 已签收
    lost: 包裹丢失
    returned: 退货已入库
    refunded: 退款完结
    cancelled: 订单关闭
  order: >-
    我们查到了订单 {{ order.order_id }}{% if order.item %}（{{ order.item }}）{% endif %}
    {%- if order.status %}，当前状态为“{{ order.status_name }}”{% endif %}。
    {%- if order.tracking and order.status == "shipped" %}{{ order.carrier }}运单号为 {{ order.tracking }}。{% endif %}
  findings:
    status: 如与实际情况不符，请回复告知我们。
    no_order: 请提供订单号，以便我们为您查询。
    not_found: 这个订单号需要我们进一步核实。
    unavailable: 我们暂时无法查询您的订单。
    several_orders: 您的留言涉及多个订单。
    waiting: 您的退款申请正在等待审批，目前尚未退款。
    refunded: >-
      我们已为该订单退款 {{ money }}。
      {%- if order.status == "delivered" and category == "returns" %}如尚未寄回，请连同包装寄回商品并附上订单号。{% endif %}
    duplicate: 该订单此前有退款记录，无法再次退款。
    to_review: 目前尚未退款。
    not_approved: 退款申请未获批准，因此没有退款。
    not_made: 退款未能完成，款项尚未退回。
  answers:
    settled: 很高兴问题已经解决，我们不再做其他处理。
    thanks: 不客气。
    password: 您可以在登录页面重新设置密码。
    payment_methods: 结算页面列出了我们支持的付款方式。
    delivery_options: 结算页面会根据您的地址显示配送方式和运费。
  handover: 我们的同事会查看您的留言并回复您。
  closing: 客服中心
