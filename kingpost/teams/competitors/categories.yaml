# Your categories. A listing goes to the one with the longest word in its title or its own category.
#   words: what marks a listing as this category     not: what rules it out
#   bands: the prices at which one band ends and the next begins
Headphones:
  words: [headphone, earbud, earphone, headset, 耳机]
  not: [case for, ear tips, stand, 保护套]
  bands: [50, 150]
Kettles:
  words: [kettle, 水壶]
  not: [descaler]
  bands: [30, 60]
