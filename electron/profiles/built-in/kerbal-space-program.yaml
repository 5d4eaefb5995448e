format: 1
id: kerbal-space-program
games: [Kerbal Space Program]
match:
  files: ['*.sfs']
  has: [/GAME/Title]
# A sandbox game has none of the three currencies.
fields:
  mode: { label: Game mode, pointer: /GAME/Mode, readOnly: true }
  money: { pointer: '/GAME/[name=Funding]/funds', min: 0, optional: true }
  science: { label: Science, pointer: '/GAME/[name=ResearchAndDevelopment]/sci', min: 0, optional: true }
  reputation: { label: Reputation, pointer: '/GAME/[name=Reputation]/rep', min: -1000, max: 1000, optional: true }
