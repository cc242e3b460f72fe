import { writeCatalog } from './catalog';

console.log(writeCatalog());
