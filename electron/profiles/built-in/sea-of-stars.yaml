format: 1
id: sea-of-stars
games: [Sea of Stars]
match:
  files: ['*SOS_SaveSlot*.sos']
fields:
  # The list is empty until the party has found gold.
  money: { pointer: /currencySaveData/currencyQuantities/values/0, min: 0, max: 2147483647, optional: true }
  level: { pointer: /partyProgressData/currentLevel, readOnly: true }
  playTime: { pointer: /progressionSaveData/playTime, unit: seconds, min: 0 }
