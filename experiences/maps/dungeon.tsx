<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="dungeon" tilewidth="16" tileheight="16" tilecount="72" columns="12">
 <image source="dungeon.png" width="192" height="96"/>
 <tile id="12">
  <animation>
   <frame tileid="12" duration="130"/>
   <frame tileid="13" duration="130"/>
   <frame tileid="14" duration="130"/>
   <frame tileid="15" duration="130"/>
  </animation>
 </tile>
 <tile id="33">
  <animation>
   <frame tileid="33" duration="320"/>
   <frame tileid="34" duration="320"/>
   <frame tileid="35" duration="320"/>
   <frame tileid="36" duration="320"/>
  </animation>
 </tile>
 <tile id="37">
  <animation>
   <frame tileid="37" duration="320"/>
   <frame tileid="38" duration="320"/>
   <frame tileid="39" duration="320"/>
   <frame tileid="40" duration="320"/>
  </animation>
 </tile>
</tileset>
