format: 1
id: palworld
games: [Palworld]
# Gold is an item in Level.sav, which is too large to parse for an overview.
match:
  files: [LevelMeta.sav]
  has: [/SaveData/WorldName, /SaveData/InGameDay]
wrappers: [plz]
fields:
  name: { label: Name, pointer: /SaveData/WorldName, readOnly: true }
  level: { pointer: /SaveData/HostPlayerLevel, readOnly: true }
  day: { label: Day, pointer: /SaveData/InGameDay, readOnly: true }
