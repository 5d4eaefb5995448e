format: 1
id: slay-the-spire
games: [Slay the Spire]
match:
  files: ['*.autosave', '*.autosaveBETA']
  has: [/play_time]
wrappers: [base64, { id: xor, key: key }]
fields:
  name: { pointer: /name, label: Name, readOnly: true }
  money: { pointer: /gold, min: 0, max: 2147483647 }
  playTime: { pointer: /play_time, unit: seconds, min: 0 }
  location: { pointer: /level_name, readOnly: true }
  health: { pointer: /current_health, label: Health, min: 1, max: 2147483647 }
