const USER_FOLDER =
  /^.*[\\/](?:users|home)[\\/][^\\/]+[\\/]|^.*[\\/](?=steamapps[\\/]common|userdata[\\/]\d|\.local[\\/]|\.config[\\/])/i;

/** A folder without the start that tells nothing: the way to a user's folder, a prefix's user, or Steam. */
export function shortPath(folder: string): string {
  const registryKey = /\[(HKEY_.*)\]$/.exec(folder)?.[1];
  return registryKey ?? folder.replace(USER_FOLDER, '');
}
