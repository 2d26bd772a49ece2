<?xml version="1.0"?>
<!-- Finds the top left corner of a bright block on a dark ground: lightness in the middle, and none at the left or at the top. -->
<opencv_storage>
<cascade>
  <stageType>BOOST</stageType>
  <featureType>ICF</featureType>
  <octavesNum>1</octavesNum>
  <width>32</width>
  <height>32</height>
  <shrinkage>4</shrinkage>
  <octaves>
    <_>
      <scale>0</scale>
      <weaks>2</weaks>
      <trees>
        <_>
          <treeThreshold>0.</treeThreshold>
          <internalNodes>1 2 0 5800. 0 -1 1 0. -2 -3 1 2.5e+02</internalNodes>
          <leafValues>-1. -1. 1. -1.</leafValues></_>
        <_>
          <treeThreshold>1.</treeThreshold>
          <internalNodes>1 2 2 250. 0 -1 2 0. -2 -3 2 0.</internalNodes>
          <leafValues>0.5 0.5 -1. -1.</leafValues></_></trees>
      <features>
        <_><channel>7</channel><rect>2 1 4 6</rect></_>
        <_><channel>7</channel><rect>0 0 1 8</rect></_>
        <_><channel>7</channel><rect>0 0 8 1</rect></_></features></_></octaves></cascade>
</opencv_storage>
