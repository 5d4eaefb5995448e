// Remotes of the user's rclone, as the window and the command line name them.

/** Starts a backup location that is a remote: `rclone:REMOTE:PATH`. */
export const REMOTE_PREFIX = 'rclone:';

export const isRemoteLocation = (location: string): boolean => location.startsWith(REMOTE_PREFIX);

/** The providers, by rclone's backend type, for which rclone gets its credentials in the browser and asks nothing else. */
export const REMOTE_PROVIDERS = {
  dropbox: 'Dropbox',
  drive: 'Google Drive',
  onedrive: 'OneDrive',
  pcloud: 'pCloud',
  box: 'Box',
} as const;

export type RemoteProvider = keyof typeof REMOTE_PROVIDERS;

/** A directory from a dialog, or `rclone:REMOTE:PATH`. With neither, the backup directory that is chosen. */
export interface BackupTarget {
  file?: string;
  remote?: string;
}
