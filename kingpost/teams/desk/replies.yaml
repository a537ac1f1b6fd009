# A reply is put together from these sentences. Each is a Jinja template, which may use `customer`,
# `order` (order_id, item, amount, status, carrier, tracking), `money` and `days`.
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
    no_order: Please send us your order number so that we can look into it.
    not_found: We could not find that order under your name. Please check the number.
    unavailable: We cannot look up your order at the moment.
    several_orders: Your message names more than one order.
    waiting: Your request for a refund is waiting for approval, and no money has been returned yet.
    refunded: We have refunded {{ money }} for this order.
    duplicate: A refund for this order is on record from before, so we cannot make another.
    too_late: We cannot refund it, because our limit is {{ days }} days from delivery.
    not_covered: Our policy does not provide for an automatic refund in this case.
    to_review: No refund has been made so far.
    not_approved: The refund was not approved, so no money has been returned.
    not_made: We could not make the refund, so no money has been returned.
  next:
    logistics: If this does not match what you see, please reply and tell us.
    quality: Please reply with a photo of the fault, and tell us how you would like it put right.
    returns: >-
      {% if order.status == "delivered" %}If you have not yet sent the item back, please do so in its
      packaging, with the order number and a note of any exchange that you want.{% endif %}
    complaint: Your complaint is on record. Please reply if there is more that we should know.
  answers:
    - words: [invoice, receipt, vat]
      say: For an invoice, please send us the order number and the name and tax number to put on it.
    - words: [password, log in, login, sign in]
      say: You can set a new password from the sign-in page.
    - words: [pay, payment, paypal, instalments, installments]
      say: The ways to pay that we accept are shown at checkout.
    - words: [coupon, coupons, voucher, discount code, promo code]
      say: Codes are entered at checkout, which shows whether one applies to your basket.
    - words: [ship to, deliver to, shipping cost, free shipping, delivery options]
      say: Checkout shows the delivery options and their cost for your address.
    - words: [stock, size, sizes, colour, colours, color, colors, dimensions, material, made of,
              compatible, price, warranty, weigh, weight]
      say: The product's page has its current specifications, options, price and stock.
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
    no_order: 请提供订单号，以便我们为您查询。
    not_found: 我们没有在您名下查到该订单，请核对订单号。
    unavailable: 我们暂时无法查询您的订单。
    several_orders: 您的留言涉及多个订单。
    waiting: 您的退款申请正在等待审批，目前尚未退款。
    refunded: 我们已为该订单退款 {{ money }}。
    duplicate: 该订单此前有退款记录，无法再次退款。
    too_late: 退款期限为签收后 {{ days }} 天，该订单超过了期限，无法退款。
    not_covered: 按照我们的政策，这种情况无法自动退款。
    to_review: 目前尚未退款。
    not_approved: 退款申请未获批准，因此没有退款。
    not_made: 退款未能完成，款项尚未退回。
  next:
    logistics: 如与实际情况不符，请回复告知我们。
    quality: 请回复商品问题的照片，并告诉我们您希望如何处理。
    returns: >-
      {% if order.status == "delivered" %}如尚未寄回，请连同包装寄回商品并附上订单号；如需换货请一并注明。{% endif %}
    complaint: 我们记下了您的意见，如有补充请直接回复。
  answers:
    - words: [发票, 开票]
      say: 如需发票，请提供订单号、发票抬头和税号。
    - words: [密码, 登录]
      say: 您可以在登录页面重新设置密码。
    - words: [付款, 支付, 分期]
      say: 结算页面列出了我们支持的付款方式。
    - words: [优惠券, 优惠码]
      say: 优惠券请在结算页面使用，页面会显示是否适用。
    - words: [包邮, 运费, 寄到, 配送范围]
      say: 结算页面会根据您的地址显示配送方式和运费。
    - words: [有货, 现货, 补货, 库存, 尺寸, 尺码, 颜色, 材质, 适配, 兼容, 多少钱, 价格, 保修]
      say: 商品详情页列有最新的规格、款式、价格和库存。
  handover: 我们的同事会查看您的留言并回复您。
  closing: 客服中心
