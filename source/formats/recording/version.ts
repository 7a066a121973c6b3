export const REPLAY_FORMAT = 'xce-replay';
export const REPLAY_VERSION = 1;
