import { EXTENSION_SCENES } from './extensions.ts';
import { OPERATOR_SCENES } from './operators.ts';
import { REPAIR_SCENES } from './repairs.ts';
import { SOURCE_SCENES } from './sources.ts';

export const SCENES = [...OPERATOR_SCENES, ...REPAIR_SCENES, ...EXTENSION_SCENES, ...SOURCE_SCENES];
