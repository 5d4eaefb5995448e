format: 1
id: palworld-local
# A guest in another player's world has only this file.
games: [Palworld]
match:
  files: [LocalData.sav]
  has: [/SaveData/Local_PlayTime]
wrappers: [plz]
fields:
  playTime: { pointer: /SaveData/Local_PlayTime, readOnly: true }
