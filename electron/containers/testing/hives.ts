export const GAME_KEY = 'HKEY_CURRENT_USER\\Software\\Gull\\Lantern';

/** As Wine writes it, with a value of each type and some that are malformed for theirs. */
export const createGameSections = (gold = 120) => String.raw`[Software\\Gull\\Lantern] 1700000000
#time=1da1747c66d0000
@="default"
"big"=hex(b):ff,ff,ff,ff,ff,ff,ff,ff
"gold_h2087635173"=dword:${gold.toString(16).padStart(8, '0')}
"lines"=str(7):"a\0b\0"
"none"=hex(0):
"nul"="a\0b"
"odd"=hex(1):61,00,62
"path"=str(2):"%APPDATA%\\x"
"quote \"\x5b58\x6863\""="line\nbreak \xe9t\xe9 \xd83d"
"speed_h195170146"=hex(4):00,00,00,a0,99,99,b9,3f

[Software\\Gull\\Lantern\\Slots\\\[1\]] 1700000000
#time=1da1747c66d0000
#class="kept"
"map"=hex:00,01,02,03,04,05,06,07,08,09,0a,0b,0c,0d,0e,0f,10,11,12,13,14,15,16,\
  17,18,19,1a

`;

export const createUserHive = (
  gameSections = createGameSections(),
  otherLevel = 1,
) => String.raw`WINE REGISTRY Version 2
;; All keys relative to \\User\\S-1-5-21-0-0-0-1000

#arch=win64

[Software\\Gull\\Lantern 2] 1600000000
"level"=dword:0000000${otherLevel}

${gameSections}[Software\\Wine] 1600000000
"Version"="win10"
`;
