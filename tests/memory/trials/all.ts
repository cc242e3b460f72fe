import { deaths, losses, cancels, sleeps } from './cuts.ts';
import { edits, editsMidway } from './edits.ts';
import { rivals } from './rivals.ts';

export const TRIALS = {
  'cut short': deaths,
  'a lost request or reply': losses,
  cancelled: cancels,
  'taken over in its sleep': sleeps,
  'a rival': rivals,
  'a change at the prompt': edits,
  'a change midway': editsMidway,
};
