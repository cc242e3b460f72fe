import { writeCatalog } from './catalog.ts';

console.log(writeCatalog());
