format: 1
id: banner-saga
games: [The Banner Saga, The Banner Saga 2, The Banner Saga 3]
match:
  files: ['*.save.json']
  has: [/saga_id, /caravanName]
fields:
  # The save has several caravans, and names the one that is being played.
  money:
    label: Renown
    pointer: /caravans/[name=$caravanName]/legend/renown
    min: 0
    max: 2147483647
    copies: [{ pointer: '/caravans/[name=$caravanName]/vars/renown' }]
  supplies:
    { label: Supplies, pointer: '/caravans/[name=$caravanName]/vars/supplies', min: 0, max: 2147483647, optional: true }
  day: { label: Day, pointer: /day, readOnly: true }
