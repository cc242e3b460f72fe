export { examineCluster, examineFile } from '../observer/examine.ts';
export type { Examined } from '../observer/diagnosis.ts';
