// The content of made saves.
export const REGISTRY_FILES = {
  'registry.reg':
    'Windows Registry Editor Version 5.00\r\n\r\n[HKEY_CURRENT_USER\\Software\\Acme\\Lantern]\r\n"gold"=dword:00000005\r\n' +
    '"seed"=hex(b):ff,ff,ff,ff,ff,ff,ff,ff\r\n"names"=hex(7):61,00,00,00,62,00,00,00,00,00\r\n"blob"=hex:41\r\n@="英雄"\r\n',
  'registry.yaml':
    'HKEY_CURRENT_USER:\n  "Software\\\\Acme\\\\Lantern":\n    gold: {dword: 5}\n    seed: {qword: 18446744073709551615}\n' +
    '    names: {multiSz: "a\\nb"}\n    blob: {binary: [65]}\n    "": {sz: 英雄}\n',
};

export const save = (gold, padding = '') => JSON.stringify({ gold, padding });
