format: 1
id: dredge
games: [DREDGE]
match:
  files: [dredge-save*]
fields:
  money: { pointer: /decimalVariables/funds, min: 0 }
  location: { pointer: /dockId, readOnly: true }
