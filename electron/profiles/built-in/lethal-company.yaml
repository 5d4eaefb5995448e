format: 1
id: lethal-company
games: [Lethal Company]
match:
  files: [LCSaveFile*]
  has: [/GroupCredits]
wrappers: [{ id: easy-save-aes, key: lcslime14a5 }]
fields:
  money: { pointer: /GroupCredits, min: 0 }
  quota: { label: Profit quota, pointer: /ProfitQuota, min: 0 }
  day: { label: Day, pointer: /Stats_DaysSpent, readOnly: true }
