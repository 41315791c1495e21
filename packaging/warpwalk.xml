<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-warpwalk-recording">
    <comment>Warpwalk recording</comment>
    <icon name="warpwalk"/>
    <glob pattern="*.wwk"/>
    <magic><match type="string" offset="0" value="WARPWALK"/></magic>
  </mime-type>
</mime-info>
