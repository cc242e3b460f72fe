import { inEnglish, setTranslator } from './translate.ts';

setTranslator(inEnglish);
