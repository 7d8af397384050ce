<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="courtyard" tilewidth="16" tileheight="16" tilecount="96" columns="8">
 <image source="courtyard.png" width="128" height="192"/>
 <tile id="32">
  <animation>
   <frame tileid="32" duration="130"/>
   <frame tileid="33" duration="130"/>
   <frame tileid="34" duration="130"/>
   <frame tileid="35" duration="130"/>
  </animation>
 </tile>
 <tile id="40">
  <animation>
   <frame tileid="40" duration="650"/>
   <frame tileid="41" duration="650"/>
  </animation>
 </tile>
 <tile id="42">
  <animation>
   <frame tileid="43" duration="650"/>
   <frame tileid="42" duration="650"/>
  </animation>
 </tile>
</tileset>
