import { inEnglish, setTranslator } from './translate';

setTranslator(inEnglish);
