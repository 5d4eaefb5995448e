format: 1
id: supermarket-simulator
games: [Supermarket Simulator]
match:
  files: ['*.es3']
  has: [/Progression/CompletedCheckoutCount]
fields:
  money: { pointer: /Progression/Money }
  level: { pointer: /Progression/CurrentStoreLevel, readOnly: true }
  day: { label: Day, pointer: /Progression/CurrentDay, readOnly: true }
