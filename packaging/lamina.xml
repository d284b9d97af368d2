<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lamina-project">
    <comment>Lamina project</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.lamina"/>
  </mime-type>
  <mime-type type="image/x-zeiss-czi">
    <comment>Zeiss CZI image</comment>
    <glob pattern="*.czi"/>
  </mime-type>
  <mime-type type="image/x-zeiss-lsm">
    <comment>Zeiss LSM image</comment>
    <sub-class-of type="image/tiff"/>
    <glob pattern="*.lsm"/>
  </mime-type>
  <mime-type type="image/x-nikon-nd2">
    <comment>Nikon ND2 image</comment>
    <glob pattern="*.nd2"/>
  </mime-type>
  <mime-type type="image/x-leica-lif">
    <comment>Leica LIF image</comment>
    <glob pattern="*.lif"/>
    <glob pattern="*.lof"/>
  </mime-type>
  <mime-type type="image/x-metamorph-stk">
    <comment>MetaMorph stack</comment>
    <sub-class-of type="image/tiff"/>
    <glob pattern="*.stk"/>
  </mime-type>
  <mime-type type="image/x-imaris">
    <comment>Imaris image</comment>
    <glob pattern="*.ims"/>
  </mime-type>
  <mime-type type="image/x-mrc">
    <comment>MRC volume</comment>
    <glob pattern="*.mrc"/>
    <glob pattern="*.mrcs"/>
  </mime-type>
  <mime-type type="image/x-nifti">
    <comment>NIfTI volume</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="image/x-nrrd">
    <comment>NRRD volume</comment>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
  <mime-type type="image/x-metaimage">
    <comment>MetaImage volume</comment>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
</mime-info>
