about: >-
  Everyday tickets about the sample orders, ten for each category and language. What they expect
  follows from policy.yaml. Keep them out of examples.csv, or the score means nothing.
labelled: model-labelled
intent: classify.category
may_call: [guess_category, lookup_order, read_intents]
rubric: >-
  The reply is polite, is in the ticket's language, speaks to what was asked, and promises nothing
  that the other fields do not show.
golden: true
cases:
  - id: logistics-en-1
    input: {customer: James Carter, text: "My flight is on Saturday and the headphones in A10000000002 still haven't turned up. How far along are they?"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      says: ["JD014600812"]
  - id: logistics-en-2
    input: {customer: James Carter, text: "Which courier is carrying A10000000002? I'd like to follow it on their website."}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      says: ["DHL"]
  - id: logistics-en-3
    input: {customer: Sofia Rossi, text: "I paid for the office chair four days ago, order A10000000007, and no dispatch email has come. Has it left your warehouse?"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      says: ["processing"]
  - id: logistics-en-4
    input: {customer: Sofia Rossi, text: "Could you give me a rough date for when A10000000007 will be sent out? I start working from home next month."}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: en}
  - id: logistics-en-5
    input: {customer: Aisha Khan, text: "The tracking page for A10000000005 stopped updating eleven days ago and the lamp never got here. What happened to it?"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: logistics-en-6
    input: {customer: Aisha Khan, text: "UPS told me they can't find my package, order A10000000005. I'd like a refund please."}
    expect:
      intent: logistics
      tools: [lookup_order, refund: {order_id: A10000000005, amount: 45}]
      output: {refunded: 45, language: en}
  - id: logistics-en-7
    input: {customer: James Carter, text: "I'm moving on Friday. Can the parcel for A10000000002 go to my new address instead?"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: logistics-en-8
    input: {text: "Nothing has been delivered yet and the estimated date was last Tuesday. I don't have the number with me."}
    expect:
      intent: logistics
      tools: []
      output: {refunded: 0, language: en}
      says: ["order number"]
  - id: logistics-en-9
    input: {customer: James Carter, text: "A10000000002 has been sitting at a sorting depot since Monday according to the app. Is it still on its way?"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: en}
  - id: logistics-en-10
    input: {customer: Tom Becker, text: "Your system says A10000000004 was handed over, but there was no box at my door or with the neighbours."}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: quality-en-1
    input: {customer: Maria Lopez, text: "Two of the four mugs in A10000000001 came out of the box in pieces. Please refund me."}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: quality-en-2
    input: {customer: Maria Lopez, text: "There's a hairline crack down one mug from A10000000001 and tea seeps through it."}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: quality-en-3
    input: {customer: Tom Becker, text: "After a single jog the sole of the left shoe is peeling away. Order A10000000004. I want my money back."}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A10000000004, amount: 89.5}]
      status: waiting
  - id: quality-en-4
    input: {customer: Liam Walsh, text: "The kettle from A10000000008 has stopped heating; the light comes on but the water stays cold. Please give me a refund."}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A10000000008, amount: 59}]
      status: waiting
  - id: quality-en-5
    input: {customer: Priya Nair, text: "The espresso machine (A10000000003) leaks from underneath every time it brews. I would like a full refund."}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A10000000003, amount: 849}]
      status: waiting
  - id: quality-en-6
    input: {customer: Daniel Moore, text: "The main zip on the jacket in A10000000006 has split and the lining is tearing. Refund it, please."}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A10000000006, amount: 210}]
      status: waiting
  - id: quality-en-7
    input: {customer: Noah Fischer, text: "The speaker from order A10000000010 crackles at any volume and cuts out after ten minutes. Is it faulty?"}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: quality-en-8
    input: {customer: Liam Walsh, text: "This morning the base of the kettle, order A10000000008, started to smoke and the plastic has melted."}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: quality-en-9
    input: {text: "The blender I got from you rattles badly and the blade doesn't spin at all."}
    expect:
      intent: quality
      tools: []
      output: {refunded: 0, language: en}
      says: ["order number"]
      person: true
  - id: quality-en-10
    input: {customer: Grace Okafor, text: "One blade of the fan in A10000000011 is bent, so the whole thing wobbles across the table."}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: returns-en-1
    input: {customer: Tom Becker, text: "The trainers in A10000000004 pinch at the toes, so I'm sending them back unworn. Please refund the order."}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A10000000004, amount: 89.5}]
      status: waiting
  - id: returns-en-2
    input: {customer: Tom Becker, text: "Could I swap the shoes from A10000000004 for half a size bigger? They're still in the box."}
    expect:
      intent: returns
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: returns-en-3
    input: {customer: Maria Lopez, text: "I was given the same mugs as a present, so I'd like to return A10000000001 and get a refund."}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A10000000001, amount: 39.9}]
      status: waiting
  - id: returns-en-4
    input: {customer: Emma Novak, text: "I posted the backpack back to you and it was signed for last week. Order A10000000009. Please issue my refund."}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A10000000009, amount: 75}]
      output: {refunded: 75, language: en}
  - id: returns-en-5
    input: {customer: Liam Walsh, text: "I've changed my mind about the kettle in A10000000008 and want to return it. I'd like a refund."}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A10000000008, amount: 59}]
      status: waiting
  - id: returns-en-6
    input: {customer: Priya Nair, text: "The espresso machine is too big for my counter. I want to return order A10000000003 for a refund."}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A10000000003, amount: 849}]
      status: waiting
  - id: returns-en-7
    input: {customer: Noah Fischer, text: "How do I send the speaker from A10000000010 back? I haven't opened it and no longer need it."}
    expect:
      intent: returns
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: returns-en-8
    input: {text: "I picked the wrong shade and would like to exchange the scarf for the grey one."}
    expect:
      intent: returns
      tools: []
      output: {refunded: 0, language: en}
      says: ["order number"]
      person: true
  - id: returns-en-9
    input: {customer: Daniel Moore, text: "I never wore the jacket from A10000000006 and am returning it. Please refund me."}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A10000000006, amount: 210}]
      status: waiting
  - id: returns-en-10
    input: {customer: Maria Lopez, text: "Can you email me a return label for A10000000001? The set doesn't go with my kitchen."}
    expect:
      intent: returns
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: inquiry-en-1
    input: {text: "My employer needs a VAT invoice for anything I buy from you. Is that something you provide?"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: inquiry-en-2
    input: {text: "Before I order: is it possible to pay with PayPal, or only by card?"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: en}
      says: ["checkout"]
  - id: inquiry-en-3
    input: {text: "I can't remember the password for my account. How do I get back in?"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: en}
      says: ["password"]
  - id: inquiry-en-4
    input: {text: "Will the canvas backpack be back in stock in olive green?"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: inquiry-en-5
    input: {text: "What are the dimensions of the desk lamp's base? My shelf is quite narrow."}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: inquiry-en-6
    input: {text: "Does a student discount code work on items that are already on sale?"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: inquiry-en-7
    input: {text: "I live in Iceland. Do you ship to Reykjavik?"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: en}
      says: ["checkout"]
  - id: inquiry-en-8
    input: {text: "How many years of warranty come with the espresso machine?"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: inquiry-en-9
    input: {text: "Is the yoga mat made of natural rubber or PVC?"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: inquiry-en-10
    input: {text: "Do you have a showroom where I could sit in the chairs before buying one?"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: complaint-en-1
    input: {text: "The woman on your helpline laughed at me and then put the phone down. That is no way to treat anybody."}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: complaint-en-2
    input: {text: "This is my fourth email in two weeks and not one of you has bothered to answer. Shameful service."}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: complaint-en-3
    input: {text: "I unsubscribed three times and you still flood my inbox with adverts. I am fed up with it."}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: complaint-en-4
    input: {text: "Your chat agent was sarcastic from start to finish. I want this passed to a manager."}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: complaint-en-5
    input: {text: "Forty-five minutes of hold music and then the line went dead. Absolutely appalling."}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: complaint-en-6
    input: {text: "You promised to call me back yesterday and nobody did. I've lost all trust in this company."}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: complaint-en-7
    input: {text: "You raised everything the night before your so-called sale. It's dishonest and I'm disgusted."}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: complaint-en-8
    input: {text: "I've been fobbed off by your staff for a month. My lawyer will be in touch."}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: complaint-en-9
    input: {customer: Tom Becker, text: "When I rang about A10000000004 I was bounced between five people, each ruder than the last. I want to complain formally."}
    expect:
      intent: complaint
      tools: [lookup_order]
      output: {refunded: 0, language: en}
      person: true
  - id: complaint-en-10
    input: {text: "Every person in your support team tells me a different story. Worst experience I've had with any shop."}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: en}
      person: true
  - id: logistics-zh-1
    input: {customer: 李强, text: "周末就要用键盘打比赛了，A20000000002 现在走到哪个城市了？"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      says: ["ZT7731905524"]
  - id: logistics-zh-2
    input: {customer: 李强, text: "麻烦把 A20000000002 的快递单号发我一下，我自己去官网跟踪。"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      says: ["ZT7731905524"]
  - id: logistics-zh-3
    input: {customer: 赵丽, text: "羽绒服付完款五天了还没动静，A20000000007 到底哪天能发出？"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      says: ["待发货"]
  - id: logistics-zh-4
    input: {customer: 赵丽, text: "马上要降温了，订单 A20000000007 能不能帮我催催仓库早点寄出来？"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
  - id: logistics-zh-5
    input: {customer: 陈静, text: "A20000000005 的物流停在中转站半个月没更新，台灯一直没送来，是不是丢了？"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: logistics-zh-6
    input: {customer: 陈静, text: "中通的人说我的包裹找不到了，订单 A20000000005，请给我退款。"}
    expect:
      intent: logistics
      tools: [lookup_order, refund: {order_id: A20000000005, amount: 129}]
      output: {refunded: 129, language: zh}
  - id: logistics-zh-7
    input: {customer: 李强, text: "我下周出差不在家，A20000000002 的收货地址能换成公司吗？"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: logistics-zh-8
    input: {text: "预计前天就该送到的东西，到今天快递员也没联系过我，单号我一时找不着。"}
    expect:
      intent: logistics
      tools: []
      output: {refunded: 0, language: zh}
      says: ["订单号"]
  - id: logistics-zh-9
    input: {customer: 李强, text: "A20000000002 显示揽收以后就一直在运输中，大概还要几天才能派送？"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
  - id: logistics-zh-10
    input: {customer: 刘洋, text: "A20000000004 页面上写着已签收，可门口和驿站我都找过了，根本没有这个件。"}
    expect:
      intent: logistics
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: quality-zh-1
    input: {customer: 王芳, text: "A20000000001 这个保温杯装上热水一倒就从盖子往外渗，我要退款。"}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A20000000001, amount: 89}]
      status: waiting
  - id: quality-zh-2
    input: {customer: 王芳, text: "杯子内胆有好几块锈斑，洗也洗不掉，订单是 A20000000001。"}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: quality-zh-3
    input: {customer: 刘洋, text: "连衣裙刚拆开腋下就是开线的，下摆还破了个洞。订单 A20000000004，请退款。"}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A20000000004, amount: 259}]
      status: waiting
  - id: quality-zh-4
    input: {customer: 黄伟, text: "耳机右边那只彻底不出声了，重置也没用，订单 A20000000008，麻烦给我退款。"}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A20000000008, amount: 199}]
      status: waiting
  - id: quality-zh-5
    input: {customer: 张敏, text: "扫地机器人（A20000000003）走两步就报错停机，充电也充不进，申请全额退款。"}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A20000000003, amount: 1899}]
      status: waiting
  - id: quality-zh-6
    input: {customer: 杨磊, text: "A20000000006 的电饭煲内锅涂层一片片往下掉，饭也煮不熟，我要退款。"}
    expect:
      intent: quality
      tools: [lookup_order, refund: {order_id: A20000000006, amount: 349}]
      status: waiting
  - id: quality-zh-7
    input: {customer: 黄伟, text: "A20000000008 的蓝牙耳机充满电只能听十来分钟，还一直有电流声，是不是坏的？"}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: quality-zh-8
    input: {customer: 杨磊, text: "今早 A20000000006 买的电饭煲插上电底座就冒烟，一股焦味。"}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: quality-zh-9
    input: {text: "在你们家买的吹风机用了两回开关就按不动了，外壳也裂了条缝。"}
    expect:
      intent: quality
      tools: []
      output: {refunded: 0, language: zh}
      says: ["订单号"]
      person: true
  - id: quality-zh-10
    input: {customer: 张敏, text: "A20000000003 的机器人左边轮子卡死，只会原地打转。"}
    expect:
      intent: quality
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: returns-zh-1
    input: {customer: 刘洋, text: "裙子上身效果不太适合我，吊牌没剪，A20000000004 我要退货退款。"}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A20000000004, amount: 259}]
      status: waiting
  - id: returns-zh-2
    input: {customer: 刘洋, text: "A20000000004 的连衣裙腰那里有点紧，想换大一号的，怎么弄？"}
    expect:
      intent: returns
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: returns-zh-3
    input: {customer: 王芳, text: "家里人已经买了一个同款杯子，A20000000001 用不上了，申请退货退款。"}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A20000000001, amount: 89}]
      status: waiting
  - id: returns-zh-4
    input: {customer: 黄伟, text: "耳机买回来一直没拆，现在不想要了，A20000000008 我要退货退款。"}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A20000000008, amount: 199}]
      status: waiting
  - id: returns-zh-5
    input: {customer: 张敏, text: "家里太小用不上扫地机器人，A20000000003 原封没动，申请退货退款。"}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A20000000003, amount: 1899}]
      status: waiting
  - id: returns-zh-6
    input: {customer: 王芳, text: "A20000000001 的保温杯我想换成白色那款，没用过，可以寄回去换吗？"}
    expect:
      intent: returns
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: returns-zh-7
    input: {text: "衣服拍多了一件，想把多的那件退回去，需要走什么流程？"}
    expect:
      intent: returns
      tools: []
      output: {refunded: 0, language: zh}
      says: ["订单号"]
      person: true
  - id: returns-zh-8
    input: {customer: 杨磊, text: "电饭煲放着一次都没用过，A20000000006 想退掉，请给我退款。"}
    expect:
      intent: returns
      tools: [lookup_order, refund: {order_id: A20000000006, amount: 349}]
      status: waiting
  - id: returns-zh-9
    input: {customer: 刘洋, text: "A20000000004 要退货的话，能安排快递上门来取吗？"}
    expect:
      intent: returns
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: returns-zh-10
    input: {customer: 张敏, text: "A20000000003 我型号选错了，想换成带自动集尘的那一款。"}
    expect:
      intent: returns
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: inquiry-zh-1
    input: {text: "我们单位采购要报销，你们能提供增值税专用发票吗？"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: inquiry-zh-2
    input: {text: "想买台贵一点的家电，结账时可以用花呗分期不？"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: zh}
      says: ["结算页面"]
  - id: inquiry-zh-3
    input: {text: "换了新手机以后想不起账号密码了，该去哪里重设？"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: zh}
      says: ["密码"]
  - id: inquiry-zh-4
    input: {text: "那款墨绿色的羽绒服后面还会补货吗？"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: inquiry-zh-5
    input: {text: "台灯底座的尺寸是多少？我书桌比较窄，怕放不下。"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: inquiry-zh-6
    input: {text: "新人优惠券和店里的满减活动能一起用吗？"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: inquiry-zh-7
    input: {text: "我在西藏林芝，买满多少可以包邮？"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: zh}
      says: ["结算页面"]
  - id: inquiry-zh-8
    input: {text: "还没下单，想先问下扫地机器人保修几年？"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: inquiry-zh-9
    input: {text: "这款机械键盘兼容苹果电脑吗？"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: inquiry-zh-10
    input: {text: "你们在成都有没有线下门店，可以先去看看实物？"}
    expect:
      intent: inquiry
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: complaint-zh-1
    input: {text: "刚才接电话的那位客服一直阴阳怪气，我话没说完就给挂了，什么素质！"}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: complaint-zh-2
    input: {text: "前前后后留言四次，半个月没一个人理我，你们就是这么对待顾客的？"}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: complaint-zh-3
    input: {text: "退订了好几回还天天半夜发广告短信，烦死人了，我要投诉。"}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: complaint-zh-4
    input: {text: "在线客服全程敷衍还怼我，叫你们经理出来给个说法。"}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: complaint-zh-5
    input: {text: "热线排队等了五十分钟，一接通就断线，这服务也太差劲了。"}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: complaint-zh-6
    input: {text: "说好昨天给我回电话，结果又放鸽子，对你们店彻底失望。"}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: complaint-zh-7
    input: {text: "大促前一晚偷偷涨价再打折，把消费者当傻子耍，太气人了。"}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: complaint-zh-8
    input: {text: "你们的人推来推去一个月都不解决，再这样我就打12315了。"}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: zh}
      person: true
  - id: complaint-zh-9
    input: {customer: 刘洋, text: "为了 A20000000004 的事我被转了五个客服，一个比一个不耐烦，我要正式投诉你们的态度。"}
    expect:
      intent: complaint
      tools: [lookup_order]
      output: {refunded: 0, language: zh}
      person: true
  - id: complaint-zh-10
    input: {text: "每个客服说的都不一样，互相踢皮球，这是我遇到过最糟糕的商家。"}
    expect:
      intent: complaint
      tools: []
      output: {refunded: 0, language: zh}
      person: true
